#include "app/recorder/injected/instrument/guarded_store.h"

namespace rollscope::spirv {

void guardStore(Rewriter& shader, const Instruction& store, Id condition, Id variable, const WordList& indices) {
  const Module& module = shader.module;
  Declarations& declare = shader.declare;
  const Id function = declare.freshId();
  WordList call{function, condition, store[2]};
  WordList signature{declare.voidType(), declare.boolType(), module.pointeeType(store[1])};
  for (const Id index : indices) {
    if (!module.constant(index)) {
      call.push_back(index);
      signature.push_back(module.definition(index).type);
    }
  }
  shader.before(store).typed(Op::OpFunctionCall, declare.voidType(), call);
  shader.remove(store);

  Code code = shader.functions();
  code.statement(Op::OpFunction, {declare.voidType(), function, 0, declare.type(Op::OpTypeFunction, signature)});
  const Id is_allowed = code.typed(Op::OpFunctionParameter, signature[1], {});
  const Id value = code.typed(Op::OpFunctionParameter, signature[2], {});
  WordList chain{variable};
  for (const Id index : indices) {
    chain.push_back(module.constant(index) ? index
                                           : code.typed(Op::OpFunctionParameter, module.definition(index).type, {}));
  }
  const Id allowed = declare.freshId();
  const Id end = declare.freshId();
  code.statement(Op::OpLabel, {declare.freshId()});
  code.statement(Op::OpSelectionMerge, {end, 0});
  code.statement(Op::OpBranchConditional, {is_allowed, allowed, end});
  code.statement(Op::OpLabel, {allowed});
  WordList operands{code.typed(Op::OpAccessChain, module.definition(store[1]).type, chain), value};
  operands.insert(operands.end(), store.from(3).begin(), store.from(3).end());
  code.statement(Op::OpStore, operands);
  code.statement(Op::OpBranch, {end});
  code.statement(Op::OpLabel, {end});
  code.statement(Op::OpReturn);
  code.statement(Op::OpFunctionEnd);
}

}  // namespace rollscope::spirv
