"""Small models in the text form that ask for a great deal of time or memory."""


def graph(lines, inputs="x: f32[n]", outputs="y", header=""):
    return f"{header}graph({inputs}) {{\n" + "\n".join(lines) + f"\nreturn {outputs}\n}}\n"


def each(count, pattern):
    """A line for each number, which stands at every #. The next number stands at every $."""
    return [pattern.replace("#", str(index)).replace("$", str(index + 1)) for index in range(count)]


def many(count, pattern, before=(), inputs="x: f32[n]"):
    """Every y# is an output."""
    return graph([*before, *each(count, pattern)], inputs, ", ".join(each(count, "y#")))


def function(name, lines):
    return f"function local.{name}(a) {{\nopset 18\nopset local 1\n" + "\n".join(lines) + "\nreturn b\n}\n"


def calls(count, functions):
    lines = ["v0 = Relu(x)", *each(count, "v$ = local.F0(v#)")]
    return graph(lines, outputs=f"v{count}", header="opset 18\nopset local 1\n") + "".join(functions)


def doubling_functions(depth=30):
    levels = [function(f"F{n}", [f"t = local.F{n + 1}(a)", f"b = local.F{n + 1}(t)"]) for n in range(depth)]
    return [*levels, function(f"F{depth}", ["b = Sin(a)"])]


def nested_loops(depth, trips, step):
    body = f"r{depth} = {step}(v{depth}, v{depth})"
    for n in reversed(range(depth)):
        inner = f"graph(i{n}: i64[], c{n}: bool[], v{n + 1}) {{\n{body}\nreturn c{n}, r{n + 1}\n}}"
        body = f"r{n} = Loop({trips}, bool[] {{1}}, v{n}) body={inner}"
    return body


def nested_ifs(depth):
    body = f"r{depth} = Sin(x)"
    for n in reversed(range(depth)):
        branches = (
            f"then_branch=graph() {{\n{body}\nreturn r{n + 1}\n}} else_branch=graph() {{ e{n} = Cos(x); return e{n} }}"
        )
        body = f"r{n} = If(c) {branches}"
    return graph([body], "x: f32[n], c: bool[]", "r0")


ONES = "value=f32[1] {1}"
SIZES = "x: f32[a,b,c,d,e,f,g,h]"
MOST_SIZES = f"x: f32[{','.join(each(64, 's#'))}]"


def iterated_sizes(step):
    """3,000 steps over 64 sizes. Gathering by r turns them by one place."""
    start = ["v0 = Shape(x)", f"r = {[*range(1, 64), 0]}"]
    return graph([*start, *each(3000, step), "y = Expand(1.0, v3000)"], MOST_SIZES)


#: Each is valid, so netlathe must finish with it.
ACCEPTED = {
    "doubling functions": calls(1, doubling_functions()),
    "many calls of doubling functions": calls(2000, doubling_functions()),
    "many calls of a long function": calls(
        3000, [function("F0", ["t0 = Sin(a)", *each(3000, "t$ = Sin(t#)"), "b = Sin(t3000)"])]
    ),
    "endless loop": graph([nested_loops(1, 2**62, "Add")], "v0: f32[2]", "r0"),
    "nested loops": graph([nested_loops(30, 2, "Add")], "v0: f32[2]", "r0"),
    "nested loops over a constant": graph(["v0 = [1, 2]", nested_loops(30, 64, "Mul")], outputs="r0"),
    "nested branches": nested_ifs(31),
    "ConstantOfShape": graph([f"c = ConstantOfShape([1000000, 1000000]) {ONES}", "y = ReduceSum(c)"]),
    "Range": graph(["c = Range(0, 1000000000000, 1)", "y = ReduceMax(c)"]),
    "Tile": graph(["c = Tile([1, 2], [100000000000])", "y = ReduceMax(c)"]),
    "Expand": graph(["c = Expand([1, 2], [100000000000, 2])", "y = ReduceMax(c)"]),
    "Expand of a string": graph([f'y = Expand(string[1] {{"{"a" * 2000}"}}, [4000000])']),
    "Tile of a string": graph([f'y = Tile(string[1] {{"{"a" * 2000}"}}, [4000000])']),
    "Gather of a string": graph([f'y = Gather(string[1] {{"{"a" * 2000}"}}, i64[2000000] {{0}})']),
    "Where of a string": graph([f'y = Where(bool[4000000] {{1}}, string[1] {{"{"a" * 2000}"}}, string[1] {{""}})']),
    "Cast to strings": graph(["y = Cast(u8[16000000] {1}) to=string"]),
    "Pad": graph(["c = Pad([1, 2], [0, 100000000000])", "y = ReduceMax(c)"]),
    "OneHot": graph(["c = OneHot([1, 2], 100000000000, [0, 1])", "y = ReduceMax(c)"]),
    "Resize": graph(["c = Resize(f32[2] {1, 2}, _, f32[1] {1e9})", "y = ReduceMax(c)"]),
    "NonZero": graph([f"y = NonZero(bool[{'1,' * 60}4000000] {{1}})"]),
    "Einsum": graph(["w = f32[1000] random", 'y = Einsum(w, w, w, w, w) equation="a,b,c,d,e->"']),
    "Conv": graph(["y = Conv(f32[1,1,1400,1400] {1}, f32[1,1,700,700] {2})"]),
    "MaxPool": graph(["y = MaxPool(f32[1,1,1400,1400] {1}) kernel_shape=[700,700]"]),
    "MatMul": graph(["w = f32[1400,1400] {1}", "y = MatMul(w, w)"]),
    "empty product": graph(["c = MatMul(f32[1000000,0] {}, f32[0,1000000] {})", "y = ReduceMax(c)"]),
    "many large folds": many(1000, "r# = Range(#.0, 4000000.0, 1.0); s# = Sin(r#); y# = ReduceMax(s#)"),
    "many large products": many(1000, "e# = Expand(#.5, [480, 480]); m# = MatMul(e#, e#); y# = ReduceMax(m#)"),
    "many readers of a fill": many(1000, "m# = Add(x, #.5); y# = Mul(m#, w)", ["w = f32[60000000] {2}"]),
    "many reductions of a fill": many(1000, "m# = Add(w, #.5); y# = ReduceMax(m#)", ["w = f32[3000000] {2}"]),
    "doubling Concat": graph(["v0 = [1, 2]", *each(60, "v$ = Concat(v#, v#) axis=0")], outputs="v60"),
    "doubling Concat of an input": graph(each(200, "v$ = Concat(v#, v#) axis=0"), "v0: f32[n]", "v200"),
    "sequence of a billion": graph(
        ["s = SplitToSequence(x)", "y = ConcatFromSequence(s) axis=0"], "x: f32[1000000000]"
    ),
    "Split into millions": graph(["y, z = Split(x) num_outputs=1000000000"], "x: f32[1000000000]"),
    "sequence of millions": graph(["s = SplitToSequence(u8[16000000] {1})", "y = SequenceLength(s)"]),
    "sparse weight": graph(["w = f32[1000000,1000000] sparse(f32[1] {5}, i64[1] {2})", "y = Add(x, w)"]),
    "sparse Constant": graph(["y = Constant() sparse_value=f32[1000000,1000000] sparse(f32[1] {5}, i64[1] {2})"]),
    "squared sizes": graph(
        [
            "s = Shape(x)",
            "v0 = ReduceSum(s)",
            *each(300, "m# = Mul(v#, v#); v$ = Add(m#, v0)"),
            "y = Expand(1.0, v300)",
        ],
        SIZES,
    ),
    "nested sizes": iterated_sizes("d# = Div(v#, 3); m# = Max(v#, d#); v$ = Sub(m#, d#)"),
    "largest sizes": iterated_sizes("g# = Gather(v#, r); a# = Add(g#, #); v$ = Max(v#, a#)"),
    "largest and smallest sizes": iterated_sizes(
        "g# = Gather(v#, r); a# = Max(g#, v#); b# = Sub(a#, v0); v$ = Min(b#, g#)"
    ),
    "quotients of sizes": iterated_sizes("g# = Gather(v#, r); a# = Add(g#, v#); b# = Mul(a#, v0); v$ = Div(b#, g#)"),
    "remainders of sizes": iterated_sizes("g# = Gather(v#, r); a# = Mod(g#, 7); v$ = Sub(v#, a#)"),
    "slices of every axis": graph(
        ["v0 = Relu(x)", *each(3000, "s# = Shape(v#); h# = Div(s#, 3); e# = Neg(h#); v$ = Slice(v#, h#, e#)")],
        MOST_SIZES,
        "v3000",
    ),
    "long names of sizes": graph(
        ["v0 = Shape(x)", "v1 = CumSum(v0, 0)", "e0 = Expand(1.0, v1)", *each(3000, "e$ = Sin(e#)")],
        f"x: f32[{','.join(each(16, 's' * 3000 + '#'))}]",
        "e3000",
    ),
    "growing rank": graph(each(3000, "v$ = Gather(v#, i64[1,1,1,1] {0})"), "v0: f32[n]", "v3000"),
    "doubling rank": graph(each(60, "v$ = Gather(v#, v#)"), "v0: i64[n,n]", "v60"),
}

#: Each with the words of its refusal.
REFUSED = {
    "fill": (graph(["y = f32[1000000,1000000] {0}"]), "more than 256 MiB"),
    "many fills": (many(1000, "y# = f32[1000,1000] {#}"), "more than 256 MiB"),
    "random": (graph(["y = f32[100000,1000] random"]), "more than 32 MiB of memory"),
    "elements": (graph(["y = f32[100000000,100000000] sparse(f32[1] {5}, i64[1] {2})"]), "too large"),
    "rank": (graph([f"y = f32[{'1,' * 64}1] {{0}}"]), "more than 64 axes"),
    "declared rank": (graph([], f"y: f32[{'1,' * 100_000}1]"), "more than 64 axes"),
    "declared rank of an item": (graph([], f"y: seq<f32[{'1,' * 64}1]>"), "more than 64 axes"),
    "graphs": (nested_ifs(40), "nested more than 32 deep"),
    "types": (graph([], f"y: {'seq<' * 10000}f32{'>' * 10000}"), "nested more than 32 deep"),
    "calls": (calls(1, doubling_functions(40)), "more than 32 deep"),
    "recursion": (calls(1, [function("F0", ["b = local.F0(a)"])]), "calls itself"),
    "one weight named again": (
        graph([f'w = u8[3000] base64("{"A" * 4000}")', 'y = u8[3000] base64("#0")']),
        "not one of its digits",
    ),
}
