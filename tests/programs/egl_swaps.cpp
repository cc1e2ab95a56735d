// egl-swaps dlsym|proc FRAMES [die]: draws N + 1 rectangles in frame N, offscreen. Like SDL, it opens EGL
// itself, and finds the swap function in one of two ways.

#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

#define FROM_LIBRARY(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
#define FROM_EGL(name) reinterpret_cast<decltype(&(name))>(FROM_LIBRARY(eglGetProcAddress)(#name))

int main(int count, char** arguments) {
  // The tap exports this name, but must not make it look as if EGL were loaded.
  if (count < 3 || dlsym(RTLD_DEFAULT, "eglSwapBuffers") != nullptr) {
    return 2;
  }
  void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
  EGLDisplay display = FROM_LIBRARY(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint configs = 0;
  FROM_LIBRARY(eglInitialize)(display, nullptr, nullptr);
  FROM_LIBRARY(eglBindAPI)(EGL_OPENGL_API);
  FROM_LIBRARY(eglChooseConfig)(display, wanted, &config, 1, &configs);
  EGLSurface surface = FROM_LIBRARY(eglCreatePbufferSurface)(display, config, size);
  EGLContext context = FROM_LIBRARY(eglCreateContext)(display, config, EGL_NO_CONTEXT, nullptr);
  if (FROM_LIBRARY(eglMakeCurrent)(display, surface, surface, context) == EGL_FALSE) {
    return 1;
  }
  const auto swap = std::string_view(arguments[1]) == "dlsym" ? FROM_LIBRARY(eglSwapBuffers) : FROM_EGL(eglSwapBuffers);
  FROM_EGL(glEnable)(GL_SCISSOR_TEST);
  for (int frame = 0; frame < std::atoi(arguments[2]); ++frame) {
    for (int draw = 0; draw <= frame; ++draw) {
      FROM_EGL(glScissor)(0, 0, 1 + draw, 1 + frame);
      FROM_EGL(glRectf)(-1, -1, 1, 1);
    }
    swap(display, surface);
  }
  return count > 3 ? std::raise(SIGKILL) : 0;
}
