// trees.c, for node.
function build(depth) {
    return depth === 0 ? {left: null, right: null} : {left: build(depth - 1), right: build(depth - 1)};
}

function countNodes(tree) {
    return tree.left === null ? 1 : 1 + countNodes(tree.left) + countNodes(tree.right);
}

function run(deepest) {
    let nodes = countNodes(build(deepest + 1));
    const kept = build(deepest);
    for (let depth = 4; depth <= deepest; depth += 2)
        for (let left = 2 ** (deepest - depth + 4); left > 0; left--)
            nodes += countNodes(build(depth));
    return nodes + countNodes(kept);
}

const start = process.cpuUsage();
const nodes = run(Number(process.argv[2]));
const used = process.cpuUsage(start);
console.log((used.user + used.system) / 1e3, nodes);
