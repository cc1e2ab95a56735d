// Direct3D 9: each frame alternates one render state over 100 draws.
#include <d3d9.h>

#include "tests/programs/direct3d/common.h"

int main(void) {
  const DWORD states[][3] = {{D3DRS_CULLMODE, D3DCULL_NONE, D3DCULL_CCW},
                             {D3DRS_ZFUNC, D3DCMP_LESSEQUAL, D3DCMP_LESS},
                             {D3DRS_ALPHABLENDENABLE, TRUE, FALSE},
                             {D3DRS_ALPHATESTENABLE, TRUE, FALSE}};
  const float triangle[] = {0, 0, .5F, 0, 1, .5F, 1, 0, .5F};
  D3DPRESENT_PARAMETERS chain = {256,
                                 256,
                                 D3DFMT_X8R8G8B8,
                                 1,
                                 .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                 openWindow(256, 256),
                                 TRUE,
                                 TRUE,
                                 D3DFMT_D24S8,
                                 .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE};
  IDirect3D9* api = Direct3DCreate9(D3D_SDK_VERSION);
  IDirect3DDevice9* device;
  MUST(api, CreateDevice, 0, D3DDEVTYPE_HAL, chain.hDeviceWindow, D3DCREATE_HARDWARE_VERTEXPROCESSING, &chain, &device);
  MUST(device, SetFVF, D3DFVF_XYZ);
  MUST(device, SetRenderState, D3DRS_SRCBLEND, D3DBLEND_DESTCOLOR);
  MUST(device, SetRenderState, D3DRS_ALPHAFUNC, D3DCMP_GREATER);
  for (size_t frame = 0; frame < ARRAYSIZE(states); ++frame) {
    MUST(device, BeginScene);
    D3DPERF_BeginEvent(0, L"Probe");
    for (int draw = 0; draw < 100; ++draw) {
      MUST(device, SetRenderState, states[frame][0], states[frame][1 + draw % 2]);
      MUST(device, DrawPrimitiveUP, D3DPT_TRIANGLELIST, 1, triangle, 3 * sizeof(float));
    }
    D3DPERF_EndEvent();
    MUST(device, EndScene);
    MUST(device, Present, NULL, NULL, NULL, NULL);
  }
  CALL(device, Release);
  CALL(api, Release);
  return 0;
}
