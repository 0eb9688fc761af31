#include "verify/input_space.h"

#include <algorithm>
#include <cctype>

#include "analysis/inference.h"
#include "passes/finish.h"
#include "verify/input_uses.h"

namespace netlathe {
namespace {

using DeclaredDims = std::vector<DeclaredDim>;

const DeclaredDims* declaredSizes(const Value* input) {
  const bool hasShape = input && input->declaration && input->declaration->type && input->declaration->type->shape;
  return hasShape ? &*input->declaration->type->shape : nullptr;
}

const Value* inputNamed(const RunnableModel& side, const std::string& name) {
  const auto inputs = side.graph().inputs();
  const auto found = std::ranges::find(inputs, name, &Value::name);
  return found == inputs.end() ? nullptr : *found;
}

bool isFixed(const DeclaredDim& dim) { return dim.number >= 0; }

std::string nameOfSize(const DeclaredDim& dim) {
  const std::string name = dim.name.value_or("");
  return name == "?" || name.starts_with('-') ? "" : name;
}

std::string axisLabel(const InputSlot& input, size_t axis) {
  return cat("axis ", axis, " of ", quote(input.value->name));
}

/// The layers of a cache, and its keys and values, get one name.
std::string familyOf(const InputSlot& input) {
  if (!input.isCache) return input.value->name;
  return mentionsAny(input.value->name, "encoder cross") ? "cross cache" : "cache";
}

class SpaceBuilder {
 public:
  SpaceBuilder(InputSpace& space, const RunnableModel& changed) : space_(space), changed_(changed) {}

  void addInput(Value* input, const Feed* sample) {
    if (!input->declaration || !input->declaration->type || input->declaration->type->kind != TypeKind::Tensor) {
      fail("the input ", quote(input->name), " is not a tensor");
    }
    const DeclaredDims* own = declaredSizes(input);
    const DeclaredDims* other = declaredSizes(inputNamed(changed_, input->name));
    if (own && other && own->size() != other->size()) {
      fail("the input ", quote(input->name), " has another rank in ", printable(changed_.name()));
    }
    const bool isSampled = sample && sample->contains(input->name);
    if (!own && !other && !isSampled) {
      fail("the input ", quote(input->name), " has no shape; give it one with --input-shape, or use --inputs-from");
    }
    const DeclaredDims open(own || other ? (own ? own : other)->size() : sample->at(input->name).rank());
    const DeclaredDims& before = own ? *own : open;
    InputSlot slot{.value = input, .type = input->declaration->type->element};
    slot.isCache = before.size() >= 3 && isFloat(slot.type) && mentionsAny(input->name, "past cache");
    for (size_t axis = 0; axis < before.size(); ++axis) addAxis(slot, before, other ? (*other)[axis] : before[axis]);
    slot.indexLimit = indexLimitOf(*input);
    if (slot.isOneElement()) slot.choices = tellingValuesOf(*input, slot.type);
    space_.inputs.push_back(std::move(slot));
  }

  /// A mask covers the cache and the new tokens.
  void findTotals() {
    if (!space_.has(SizeRole::Past)) return;
    for (const InputSlot& input : space_.inputs) {
      for (size_t axis = 0; axis < input.sizes.size(); ++axis) {
        OpenSize* size = input.sizes[axis] ? &space_.sizes[*input.sizes[axis]] : nullptr;
        if (!size || size->role == SizeRole::Batch || size->isOfEncoder || input.isCache) continue;
        const bool endsMask = axis + 1 == input.sizes.size() && mentionsAny(input.value->name, "mask");
        if (endsMask || mentionsAny(size->name, "total +")) size->role = SizeRole::Total;
      }
    }
  }

 private:
  void addAxis(InputSlot& slot, const DeclaredDims& all, const DeclaredDim& after) {
    const size_t axis = slot.dims.size();
    const DeclaredDim& before = all[axis];
    slot.dims.push_back(isFixed(after) ? *after.number : 1);
    slot.sizes.emplace_back();
    if (isFixed(after) && !isFixed(before) && !space_.narrowed) space_.narrowed = axisLabel(slot, axis);
    if (isFixed(after) && (!isFixed(before) || before.number == after.number)) return;
    OpenSize size{.name = nameOfSize(nameOfSize(after).empty() ? before : after), .label = axisLabel(slot, axis)};
    if (isFixed(before)) size.inOriginal = before.number;
    if (isFixed(after)) size.inChanged = after.number;
    size.isOfEncoder = mentionsAny(cat(slot.value->name, ' ', size.name), "encoder cross");
    const auto sameName = std::ranges::find(space_.sizes, size.name, &OpenSize::name);
    const bool followsName = !size.name.empty() && sameName != space_.sizes.end() && !slot.isCache;
    size.role = followsName ? sameName->role : guessRole(slot, all, size);
    const DeclaredDim named{.name = size.name};
    const bool isTrusted = namesOneSize(changed_.model(), named) || namesOneSize(space_.study.model(), named);
    const std::string key =
        cat(isTrusted ? "" : cat(familyOf(slot), ' ', axis), ' ', size.name, ' ', size.inOriginal.value_or(-1));
    const auto [known, isNew] = places_.try_emplace(key, space_.sizes.size());
    if (isNew) space_.sizes.push_back(std::move(size));
    slot.sizes.back() = known->second;
  }

  SizeRole guessRole(const InputSlot& slot, const DeclaredDims& all, const OpenSize& size) const {
    const size_t axis = slot.dims.size() - 1;
    const size_t rank = all.size();
    if (mentionsAny(size.name, "batch")) return SizeRole::Batch;
    if (mentionsAny(size.name, "height")) return SizeRole::Height;
    if (mentionsAny(size.name, "width")) return SizeRole::Width;
    const bool isLength = mentionsAny(size.name, "seq len time past frame");
    if (axis == 0 && !isLength && (rank > 1 || size.inOriginal)) return SizeRole::Batch;
    // As in the state of a recurrent layer, whose first axis counts the layers.
    const bool isState = axis == 1 && isFixed(all[0]) && rank > 2 && space_.has(SizeRole::Batch);
    if (isState && !isLength && !(slot.isCache && rank < 5)) return SizeRole::Batch;
    if (!size.isOfEncoder && (slot.isCache || (mentionsAny(size.name, "past") && !mentionsAny(size.name, "+")))) {
      return SizeRole::Past;
    }
    const bool isPicture = rank >= 4 || (rank == 3 && (all[0].number == 3 || all[2].number == 3) &&
                                         std::ranges::count_if(all, isFixed) == 1);
    if (isLength || !isPicture || slot.isCache) return SizeRole::Length;
    return (rank - axis) % 2 == 0 ? SizeRole::Height : SizeRole::Width;
  }

  InputSpace& space_;
  const RunnableModel& changed_;
  std::map<std::string, size_t> places_;
};

}  // namespace

bool mentionsAny(std::string name, std::string_view words) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(splitWords(words), [&](std::string_view word) { return name.find(word) != name.npos; });
}

bool InputSlot::isOneElement() const {
  return checkedCount(dims) == 1 && std::ranges::none_of(sizes, [](auto size) { return size.has_value(); });
}

InputSpace::InputSpace(const RunnableModel& original, const RunnableModel& changed, const Feed* sample)
    : study(original.copy()) {
  for (const Value* input : changed.graph().inputs()) {
    if (!input->tensor && !inputNamed(original, input->name)) {
      fail(printable(original.name()), " has no input ", quote(input->name));
    }
  }
  if (!study.model().dialect().statesTypes()) prepareModel(study.model());
  SpaceBuilder builder(*this, changed);
  for (Value* input : study.graph().inputs()) {
    const Value* twin = inputNamed(changed, input->name);
    if (!input->tensor || (twin && !twin->tensor)) builder.addInput(input, sample);
  }
  builder.findTotals();
}

bool InputSpace::has(SizeRole role) const { return std::ranges::find(sizes, role, &OpenSize::role) != sizes.end(); }

Ints InputSpace::dimsOf(const InputSlot& input, const InputPlan& plan) const {
  Ints dims = input.dims;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (input.sizes[axis]) dims[axis] = plan.sizes[*input.sizes[axis]];
  }
  return dims;
}

InputPlan InputSpace::planOf(const Feed& sample) const {
  InputPlan plan{.sizes = Ints(sizes.size(), 1), .sample = &sample};
  for (const InputSlot& input : inputs) {
    const auto found = sample.find(input.value->name);
    for (size_t axis = 0; found != sample.end() && axis < std::min(input.sizes.size(), found->second.rank()); ++axis) {
      const std::optional<size_t> place = input.sizes[axis];
      if (place) plan.sizes[*place] = sizes[*place].inChanged.value_or(found->second.dims()[axis]);
    }
  }
  return plan;
}

void InputSpace::setAll(InputPlan& plan, SizeRole role, int64_t size) const {
  plan.sample = nullptr;
  for (size_t index = 0; index < sizes.size(); ++index) {
    const OpenSize& open = sizes[index];
    if (open.role == role) plan.sizes[index] = open.inChanged.value_or(open.inOriginal.value_or(size));
  }
  if (role != SizeRole::Length && role != SizeRole::Past) return;
  // Where the tokens have a fixed length, it is usually 1.
  setAll(plan, SizeRole::Total, firstOf(plan, SizeRole::Past) + std::max<int64_t>(1, firstOf(plan, SizeRole::Length)));
}

int64_t InputSpace::firstOf(const InputPlan& plan, SizeRole role) const {
  for (size_t index = 0; index < sizes.size(); ++index) {
    if (sizes[index].role == role && !sizes[index].isOfEncoder) return plan.sizes[index];
  }
  return 0;
}

}  // namespace netlathe
