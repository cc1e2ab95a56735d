// What the Direct3D test programs share. They are Windows programs, which the tests build with mingw.
#pragma once

#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define CALL(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)
#define MUST(object, method, ...) must((object)->lpVtbl->method(object, ##__VA_ARGS__), #method)
#define BYTES(blob) CALL(blob, GetBufferPointer), CALL(blob, GetBufferSize)

static inline void must(HRESULT result, const char* what) {
  if (FAILED(result)) {
    fprintf(stderr, "%s failed with %lx\n", what, result);
    exit(1);
  }
}

static inline HWND openWindow(int width, int height) {
  return CreateWindowA("static", "test", WS_POPUP | WS_VISIBLE, 0, 0, width, height, NULL, NULL, NULL, NULL);
}

static inline ID3DBlob* compile(const char* source, const char* profile) {
  ID3DBlob* code = NULL;
  must(D3DCompile(source, strlen(source), NULL, NULL, NULL, "main", profile, 0, 0, &code, NULL), source);
  return code;
}
