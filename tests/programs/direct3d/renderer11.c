// renderer11 mixed|sorted FRAMES: a deferred renderer in Direct3D 11, whose two materials alternate or are sorted.
// As games do, it exits without waiting for its last frames.
#include <d3d11_1.h>

#include "tests/programs/direct3d/common.h"

enum { kWidth = 1280, kHeight = 800, kShadowSize = 2048, kObjects = 2000, kTaps = 48, kBlooms = 3, kTriangles = 100 };

typedef struct {
  ID3D11Resource* texture;
  ID3D11RenderTargetView* colour;
  ID3D11DepthStencilView* depth;
  ID3D11ShaderResourceView* sampled;
  D3D11_VIEWPORT viewport;
} Target;

static ID3D11Device* device;
static ID3D11DeviceContext* context;
static ID3DUserDefinedAnnotation* markers;
static ID3D11Resource* placement;

static Target makeTarget(int width, int height, DXGI_FORMAT format) {
  const BOOL is_depth = format == DXGI_FORMAT_R32_TYPELESS;
  const UINT use = D3D11_BIND_SHADER_RESOURCE | (is_depth ? D3D11_BIND_DEPTH_STENCIL : D3D11_BIND_RENDER_TARGET);
  const D3D11_TEXTURE2D_DESC texture = {width, height, 1, 1, format, {1, 0}, .BindFlags = use};
  const D3D11_DEPTH_STENCIL_VIEW_DESC depth = {DXGI_FORMAT_D32_FLOAT, D3D11_DSV_DIMENSION_TEXTURE2D};
  const D3D11_SHADER_RESOURCE_VIEW_DESC sampled = {is_depth ? DXGI_FORMAT_R32_FLOAT : format,
                                                   D3D11_SRV_DIMENSION_TEXTURE2D, .Texture2D.MipLevels = 1};
  Target target = {.viewport = {0, 0, width, height, 0, 1}};
  MUST(device, CreateTexture2D, &texture, NULL, (ID3D11Texture2D**)&target.texture);
  MUST(device, CreateShaderResourceView, target.texture, &sampled, &target.sampled);
  if (is_depth) {
    MUST(device, CreateDepthStencilView, target.texture, &depth, &target.depth);
  } else {
    MUST(device, CreateRenderTargetView, target.texture, NULL, &target.colour);
  }
  return target;
}

static ID3D11PixelShader* makePixelShader(const char* source) {
  ID3DBlob* code = compile(source, "ps_4_0");
  ID3D11PixelShader* shader;
  MUST(device, CreatePixelShader, BYTES(code), NULL, &shader);
  return shader;
}

static ID3D11PixelShader* makeFilter(int taps) {
  char source[8000] =
      "Texture2D a; Texture2D b; SamplerState s;"
      "float4 main(float4 p : SV_Position, float2 uv : TEXCOORD) : SV_Target { float4 sum = a.Sample(s, uv);";
  for (int tap = 0; tap < taps; ++tap) {
    sprintf(source + strlen(source), "sum = sum * 0.99 + b.Sample(s, uv + float2(%f, %f)) * 0.005;", tap * .001,
            tap * .002);
  }
  return makePixelShader(strcat(source, "return sum; }"));
}

static ID3D11RasterizerState* makeRasterizer(D3D11_CULL_MODE cull, BOOL scissor) {
  const D3D11_RASTERIZER_DESC wanted = {D3D11_FILL_SOLID, cull, .DepthClipEnable = TRUE, .ScissorEnable = scissor};
  ID3D11RasterizerState* state;
  MUST(device, CreateRasterizerState, &wanted, &state);
  return state;
}

// One large triangle, then a grid of small ones.
static void bindGeometry(void) {
  float corners[kTriangles][6] = {{0, 0, 0, 1, 1, 0}};
  for (int at = 6; at < kTriangles * 6; ++at) {
    corners[at / 6][at % 6] = (corners[0][at % 6] + (at % 2 == 0 ? at / 6 % 10 : at / 60)) / 10;
  }
  ID3DBlob* code = compile(
      "float4 place; void main(float2 v : POSITION, out float4 p : SV_Position, out float2 uv : TEXCOORD) {"
      "p = float4(place.xy + v * place.z, place.w, 1); uv = p.xy * 0.5 + 0.5; }",
      "vs_4_0");
  ID3D11VertexShader* shader;
  ID3D11InputLayout* layout;
  ID3D11Buffer* vertices;
  MUST(device, CreateVertexShader, BYTES(code), NULL, &shader);
  MUST(device, CreateInputLayout, &(D3D11_INPUT_ELEMENT_DESC){"POSITION", 0, DXGI_FORMAT_R32G32_FLOAT}, 1, BYTES(code),
       &layout);
  MUST(device, CreateBuffer, &(D3D11_BUFFER_DESC){sizeof corners, .BindFlags = D3D11_BIND_VERTEX_BUFFER},
       &(D3D11_SUBRESOURCE_DATA){corners}, &vertices);
  MUST(device, CreateBuffer,
       &(D3D11_BUFFER_DESC){16, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER, D3D11_CPU_ACCESS_WRITE}, NULL,
       (ID3D11Buffer**)&placement);
  CALL(context, IASetInputLayout, layout);
  CALL(context, IASetVertexBuffers, 0, 1, &vertices, &(UINT){8}, &(UINT){0});
  CALL(context, IASetPrimitiveTopology, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  CALL(context, VSSetShader, shader, NULL, 0);
  CALL(context, VSSetConstantBuffers, 0, 1, (ID3D11Buffer**)&placement);
}

static void draw(int triangles, float x, float y, float size, float depth) {
  D3D11_MAPPED_SUBRESOURCE mapped;
  MUST(context, Map, placement, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped);
  memcpy(mapped.pData, (float[]){x, y, size, depth}, 16);
  CALL(context, Unmap, placement, 0);
  CALL(context, Draw, 3 * triangles, 0);
}

static void filter(ID3D11PixelShader* shader, const Target* to, const Target* a, const Target* b) {
  CALL(context, OMSetRenderTargets, 1, &to->colour, NULL);
  CALL(context, RSSetViewports, 1, &to->viewport);
  CALL(context, PSSetShader, shader, NULL, 0);
  CALL(context, PSSetShaderResources, 0, 2, (ID3D11ShaderResourceView*[]){a->sampled, b->sampled});
  draw(1, -1, -1, 4, .5F);
  CALL(context, PSSetShaderResources, 0, 2, (ID3D11ShaderResourceView*[]){NULL, NULL});
}

static void nextEvent(const WCHAR* name) {
  CALL(markers, EndEvent);
  CALL(markers, BeginEvent, name);
}

#define MATERIAL(albedo)                                                                                         \
  "void main(float4 p : SV_Position, float2 uv : TEXCOORD, out float4 albedo : SV_Target0, out float4 normal : " \
  "SV_Target1) {"                                                                                                \
  "albedo = " albedo "; normal = float4(0, 0, 1, 0); }"

int main(int count, char** arguments) {
  must(count == 3 ? S_OK : E_INVALIDARG, "reading the arguments");
  const BOOL sorted = strcmp(arguments[1], "sorted") == 0;
  const DXGI_SWAP_CHAIN_DESC chain = {{kWidth, kHeight, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                      {1, 0},
                                      DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                      2,
                                      openWindow(kWidth, kHeight),
                                      TRUE};
  IDXGISwapChain* swapchain;
  must(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &chain,
                                     &swapchain, &device, NULL, &context),
       "making a device");
  MUST(context, QueryInterface, &IID_ID3DUserDefinedAnnotation, (void**)&markers);
  Target screen = {.viewport = {0, 0, kWidth, kHeight, 0, 1}};
  MUST(swapchain, GetBuffer, 0, &IID_ID3D11Resource, (void**)&screen.texture);
  MUST(device, CreateRenderTargetView, screen.texture, NULL, &screen.colour);
  const Target shadow = makeTarget(kShadowSize, kShadowSize, DXGI_FORMAT_R32_TYPELESS);
  const Target depth = makeTarget(kWidth, kHeight, DXGI_FORMAT_R32_TYPELESS);
  const Target albedo = makeTarget(kWidth, kHeight, DXGI_FORMAT_R8G8B8A8_UNORM);
  const Target normal = makeTarget(kWidth, kHeight, DXGI_FORMAT_R10G10B10A2_UNORM);
  Target light[1 + kBlooms];
  for (int level = 0; level <= kBlooms; ++level) {
    light[level] = makeTarget(kWidth >> level, kHeight >> level, DXGI_FORMAT_R16G16B16A16_FLOAT);
  }
  ID3D11PixelShader* materials[] = {makePixelShader(MATERIAL("float4(uv, 0, 1)")),
                                    makePixelShader(MATERIAL("float4(0, 1, 0, 1)"))};
  ID3D11PixelShader* lighting = makeFilter(kTaps);
  ID3D11PixelShader* copy = makeFilter(0);
  ID3D11PixelShader* white = makePixelShader("float4 main() : SV_Target { return float4(1, 1, 1, 1); }");
  ID3D11RasterizerState* sides[] = {makeRasterizer(D3D11_CULL_BACK, FALSE), makeRasterizer(D3D11_CULL_NONE, FALSE)};
  ID3D11RasterizerState* clipped = makeRasterizer(D3D11_CULL_NONE, TRUE);
  bindGeometry();

  for (int frame = atoi(arguments[2]); frame > 0; --frame) {
    CALL(markers, BeginEvent, L"Shadows");
    CALL(context, ClearDepthStencilView, shadow.depth, D3D11_CLEAR_DEPTH, 1, 0);
    CALL(context, OMSetRenderTargets, 0, NULL, shadow.depth);
    CALL(context, RSSetViewports, 1, &shadow.viewport);
    CALL(context, PSSetShader, NULL, NULL, 0);
    CALL(context, RSSetState, sides[0]);
    for (int caster = 0; caster < 500; ++caster) {
      const int row = caster / 25;
      draw(kTriangles, caster % 25 * .08F - 1, row * .1F - 1, .03F, .5F);
    }
    nextEvent(L"GBuffer");
    CALL(context, ClearDepthStencilView, depth.depth, D3D11_CLEAR_DEPTH, 1, 0);
    CALL(context, OMSetRenderTargets, 2, (ID3D11RenderTargetView*[]){albedo.colour, normal.colour}, depth.depth);
    CALL(context, RSSetViewports, 1, &albedo.viewport);
    for (int object = 0; object < kObjects; ++object) {
      const int material = sorted ? object >= kObjects / 2 : object % 2;
      CALL(context, PSSetShader, materials[material], NULL, 0);
      CALL(context, RSSetState, sides[material]);
      const int row = object / 50;
      draw(12, object % 50 * .04F - 1, row * .05F - 1, .03F, .5F);
    }
    nextEvent(L"Lighting");
    filter(lighting, &light[0], &albedo, &shadow);
    nextEvent(L"Bloom");
    for (int level = 0; level < kBlooms; ++level) {
      filter(copy, &light[level + 1], &light[level], &normal);
    }
    nextEvent(L"Tonemap");
    filter(copy, &screen, &light[0], &light[kBlooms]);
    nextEvent(L"UI");
    CALL(context, PSSetShader, white, NULL, 0);
    CALL(context, RSSetState, clipped);
    for (int glyph = 0; glyph < 200; ++glyph) {
      CALL(context, RSSetScissorRects, 1, &(D3D11_RECT){glyph * 6, kHeight - 40, glyph * 6 + 20, kHeight});
      draw(1, glyph * .0094F - 1, -1, .03F, 0);
    }
    CALL(markers, EndEvent);
    MUST(swapchain, Present, 0, 0);
  }
  return 0;
}
