#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/arena.h"
#include "ir/dialect.h"
#include "ir/graph.h"

namespace netlathe {

class SymbolTable;

struct Opset {
  std::string domain;
  int64_t version = 0;
  std::string extra;
};

struct Function {
  std::string domain;
  std::string name;
  std::string overload;
  std::vector<Opset> opsets;
  /// Attributes without a default, and with one.
  Strings attributeNames;
  Attributes attributeDefaults;
  Graph* body = nullptr;
  std::string extra;
};

struct MetadataEntry {
  std::string key;
  std::string value;
  std::string extra;
};

/// What a model says about itself. Optimizing keeps all of it, apart from opsets that nothing uses.
struct Header {
  int64_t irVersion = 0;
  std::vector<Opset> opsets;
  std::string producerName;
  std::string producerVersion;
  std::string domain;
  int64_t modelVersion = 0;
  std::string doc;
  std::vector<MetadataEntry> metadata;
  /// Fields of the file format that are carried without being understood.
  std::string extra;

  /// From IR version 3 on, an ONNX file must import one.
  bool lacksOpset() const { return opsets.empty() && irVersion >= 3; }
};

/// Work whose amount the size of a file does not bound. Whoever counts it does less once it is out of proportion.
struct Effort {
  /// Nodes of functions, since inference last restarted.
  uint64_t calledNodes = 0;
  uint64_t foldingSteps = 0;
  /// It is set at the first fold, which still sees the constants that the model came with.
  uint64_t foldingAllowance = 0;
};

/// Owns graphs, nodes and values, and is the one place that changes how they are linked.
/// Pointers and ids stay valid as long as the model, even after an erase.
class Model {
 public:
  explicit Model(const Dialect& dialect);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model();

  const Dialect& dialect() const { return *dialect_; }
  Graph* mainGraph() const { return main_; }
  SymbolTable& symbols() const { return *symbols_; }

  Header header;
  /// Makes each size of the inputs a symbol of its own, whatever its name. An optimization sets it, as a name
  /// is no proof; what only describes a model takes its word.
  bool distrustDimNames = false;
  /// The exceptions to that: the names that the user gave.
  Strings trustedDimNames;
  /// In a data file that is written for it, each tensor starts at a multiple of this power of two, or of a larger one.
  size_t dataAlignment = 1;
  Effort effort;

  /// Set `header.opsets` and add the functions first: an operator is resolved when it is first asked for.
  /// A node in a function's body passes that function, whose own opsets then apply.
  const Operator* findOperator(std::string_view domain, std::string_view type, std::string_view overload = {},
                               const Function* scope = nullptr) const;
  /// After a change of opsets or functions: resolves every operator, and checks every node against it, again.
  void resolveOperators();
  /// The version that the model imports; 0 if it does not. "" and "ai.onnx" are one domain.
  int64_t opsetVersion(std::string_view domain = {}) const;

  /// Before ONNX's IR version 4 every initializer had to be an input, so there such an input is a constant.
  bool listsConstantsAsInputs() const { return header.irVersion > 0 && header.irVersion < 4; }

  /// Comes with an empty body.
  Function* addFunction(std::string domain, std::string name, std::string overload = {});
  void eraseFunction(Function* function);
  std::span<Function* const> functions() const { return functions_; }

  /// Empty, and without an owner until a node with it in an attribute is attached.
  Graph* addGraph();
  Value* addInput(Graph* graph, std::string name);
  Value* addConstant(Graph* graph, TensorRef tensor, std::string name = {});
  /// A value to be defined later, by one of the `define` functions or as a result of `addNode`.
  Value* addUndefined(Graph* graph, std::string name);
  void addOutput(Graph* graph, Value* value, Declaration declaration = {});
  void removeOutput(Graph* graph, size_t index);

  /// Lists a value among the graph's inputs. A constant keeps its tensor as a default; a result leaves its producer.
  void defineAsInput(Value* value);
  /// Gives an input a default.
  void setDefault(Value* input, TensorRef tensor);
  /// Makes any value a constant. An input leaves the graph's inputs, and a result leaves its producer.
  void defineAsConstant(Value* value, TensorRef tensor);
  /// Makes the inputs that have a default constants.
  void freezeDefaults(Graph* graph);

  /// Appends a node whose results are the given undefined values, or null where one is omitted.
  Node* addNode(Graph* graph, const Operator* op, Values inputs, Values outputs, Attributes attributes = {});
  /// A node with new results that the graph and its operands know nothing of until `attach`.
  Node* draftNode(Graph* graph, const Operator* op, Values inputs, size_t outputCount, Attributes attributes = {});
  void attach(Node* draft);

  void setInput(Node* node, size_t index, Value* value);
  void setInputs(Node* node, Values inputs);
  /// The result must be unused. It becomes null, and nulls at the end are dropped.
  void omitOutput(Node* node, size_t index);
  /// Also checks the node against the operator again, so call it after changing attributes by hand.
  void setOperator(Node* node, const Operator* op);
  void replaceUses(Value* from, Value* to);
  void addOrderingEdge(Node* first, Node* second);
  /// `order` holds exactly the live nodes of `graph`, in an order in which they can run.
  void setNodeOrder(Graph* graph, Nodes order);

  /// With its results and subgraphs. Ordering edges through it are joined. Results still in use become undefined.
  void erase(Node* node);
  /// An unused constant or input.
  void erase(Value* value);

  /// Every id so far is below these, so they size tables that are indexed by `number()`.
  uint32_t nodeLimit() const { return nodes_.size(); }
  uint32_t valueLimit() const { return values_.size(); }
  Node* node(NodeId id) const;
  Value* value(ValueId id) const;

 private:
  struct ScopedOperator {
    Operator op;
    const Function* scope;
  };

  Value* newValue(Graph* graph, ValueKind kind, std::string name);
  void resolve(ScopedOperator& entry) const;
  void detachDefinition(Value* value);
  void eraseContents(Graph* graph);
  static void forgetOrder(Graph* graph);
  static void link(Node* node, size_t index);
  static void unlink(Node* node, size_t index);
  void bypassOrdering(Node* node);

  const Dialect* dialect_;
  std::unique_ptr<SymbolTable> symbols_;
  mutable Arena<Node> nodes_;
  mutable Arena<Value> values_;
  Arena<Graph> graphs_;
  std::deque<Function> functionStore_;
  std::vector<Function*> functions_;
  std::unordered_map<std::string, Function*> functionsByName_;
  mutable std::unordered_map<std::string, ScopedOperator> operators_;
  Graph* main_ = nullptr;
};

}  // namespace netlathe
