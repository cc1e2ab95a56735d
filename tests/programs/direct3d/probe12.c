// Direct3D 12: its frames alternate the pipeline, the scissor and the stencil reference, each over 100 draws.
#include <d3d12.h>
#include <dxgi1_4.h>

#include "tests/programs/direct3d/common.h"

enum { kSize = 256 };

static ID3D12PipelineState* makePipeline(ID3D12Device* device, ID3D12RootSignature* root, D3D12_CULL_MODE cull) {
  ID3DBlob* vertex = compile("float4 main() : SV_Position { return float4(0, 0, 0, 1); }", "vs_4_0");
  ID3DBlob* pixel = compile("float4 main() : SV_Target { return float4(1, 1, 1, 1); }", "ps_4_0");
  const D3D12_DEPTH_STENCILOP_DESC face = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_REPLACE,
                                           D3D12_COMPARISON_FUNC_EQUAL};
  const D3D12_GRAPHICS_PIPELINE_STATE_DESC wanted = {
      root,
      {BYTES(vertex)},
      {BYTES(pixel)},
      .SampleMask = ~0U,
      .RasterizerState = {D3D12_FILL_MODE_SOLID, cull, .DepthClipEnable = TRUE},
      .DepthStencilState = {.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS, TRUE, 255, 255, face, face},
      .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
      .DSVFormat = DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
      .SampleDesc.Count = 1};
  ID3D12PipelineState* pipeline;
  MUST(device, CreateGraphicsPipelineState, &wanted, &IID_ID3D12PipelineState, (void**)&pipeline);
  return pipeline;
}

static D3D12_CPU_DESCRIPTOR_HANDLE makeDepthTarget(ID3D12Device* device) {
  const D3D12_RESOURCE_DESC wanted = {D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                      0,
                                      kSize,
                                      kSize,
                                      1,
                                      1,
                                      DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
                                      {1, 0},
                                      .Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL};
  ID3D12Resource* image;
  ID3D12DescriptorHeap* heap;
  D3D12_CPU_DESCRIPTOR_HANDLE view;
  MUST(device, CreateCommittedResource, &(D3D12_HEAP_PROPERTIES){D3D12_HEAP_TYPE_DEFAULT}, 0, &wanted,
       D3D12_RESOURCE_STATE_DEPTH_WRITE, NULL, &IID_ID3D12Resource, (void**)&image);
  MUST(device, CreateDescriptorHeap, &(D3D12_DESCRIPTOR_HEAP_DESC){D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1},
       &IID_ID3D12DescriptorHeap, (void**)&heap);
  CALL(heap, GetCPUDescriptorHandleForHeapStart, &view);
  CALL(device, CreateDepthStencilView, image, NULL, view);
  return view;
}

int main(void) {
  ID3D12Device* device;
  ID3D12CommandQueue* queue;
  IDXGIFactory4* factory;
  IDXGISwapChain1* swapchain;
  ID3DBlob* signature;
  ID3D12RootSignature* root;
  ID3D12Fence* fence;
  must(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void**)&device), "making a device");
  MUST(device, CreateCommandQueue, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue, (void**)&queue);
  must(CreateDXGIFactory1(&IID_IDXGIFactory4, (void**)&factory), "making a factory");
  const DXGI_SWAP_CHAIN_DESC1 chain = {kSize,
                                       kSize,
                                       DXGI_FORMAT_R8G8B8A8_UNORM,
                                       FALSE,
                                       {1, 0},
                                       DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                       2,
                                       .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
  MUST(factory, CreateSwapChainForHwnd, (IUnknown*)queue, openWindow(kSize, kSize), &chain, NULL, NULL, &swapchain);
  must(D3D12SerializeRootSignature(&(D3D12_ROOT_SIGNATURE_DESC){0}, D3D_ROOT_SIGNATURE_VERSION_1, &signature, NULL),
       "writing a signature");
  MUST(device, CreateRootSignature, 0, BYTES(signature), &IID_ID3D12RootSignature, (void**)&root);
  MUST(device, CreateFence, 0, 0, &IID_ID3D12Fence, (void**)&fence);
  ID3D12PipelineState* pipelines[] = {makePipeline(device, root, D3D12_CULL_MODE_NONE),
                                      makePipeline(device, root, D3D12_CULL_MODE_BACK)};
  const D3D12_CPU_DESCRIPTOR_HANDLE target = makeDepthTarget(device);

  for (int frame = 0; frame < 3; ++frame) {
    ID3D12CommandAllocator* memory;
    ID3D12GraphicsCommandList* list;
    MUST(device, CreateCommandAllocator, 0, &IID_ID3D12CommandAllocator, (void**)&memory);
    MUST(device, CreateCommandList, 0, 0, memory, NULL, &IID_ID3D12GraphicsCommandList, (void**)&list);
    CALL(list, SetGraphicsRootSignature, root);
    CALL(list, OMSetRenderTargets, 0, NULL, FALSE, &target);
    CALL(list, IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    CALL(list, RSSetViewports, 1, &(D3D12_VIEWPORT){0, 0, kSize, kSize, 0, 1});
    for (int draw = 0; draw < 100; ++draw) {
      if (draw == 0 || frame == 0) {
        CALL(list, SetPipelineState, pipelines[draw % 2]);
      }
      if (draw == 0 || frame == 1) {
        CALL(list, RSSetScissorRects, 1, &(D3D12_RECT){0, 0, kSize - draw % 2, kSize});
      }
      if (draw == 0 || frame == 2) {
        CALL(list, OMSetStencilRef, draw % 2);
      }
      CALL(list, DrawInstanced, 3, 1, 0, 0);
    }
    MUST(list, Close);
    CALL(queue, ExecuteCommandLists, 1, (ID3D12CommandList**)&list);
    MUST(swapchain, Present, 0, 0);
    MUST(queue, Signal, fence, frame + 1);
    MUST(fence, SetEventOnCompletion, frame + 1, NULL);
  }
  return 0;
}
