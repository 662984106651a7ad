// splay.c, for node. A leaf is one object, and all leaves share their text.
let state = 2463534242 | 0;

function nextRandom() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
}

// The order of unsigned keys, kept within small integers.
const ordered = (random) => random ^ 0x80000000;

function payloadNew(depth, tag) {
    if (depth === 0)
        return {tag, a: 1, b: 2, c: 3, d: 4, e: 5, text: 'a leaf of a payload'};
    return {left: payloadNew(depth - 1, tag), right: payloadNew(depth - 1, tag)};
}

const nodeNew = (key, payload, left, right) => ({key, payload, left, right});

function splay(at, key) {
    const sides = nodeNew(0, null, null, null);
    let less = sides, more = sides;
    while (key !== at.key) {
        let next = key < at.key ? at.left : at.right;
        if (next !== null && key < at.key && key < next.key) {
            at.left = next.right;
            next.right = at;
            at = next;
            next = at.left;
        } else if (next !== null && key > at.key && key > next.key) {
            at.right = next.left;
            next.left = at;
            at = next;
            next = at.right;
        }
        if (next === null)
            break;
        if (key < at.key)
            more = more.left = at;
        else
            less = less.right = at;
        at = next;
    }
    less.right = at.left;
    more.left = at.right;
    at.left = sides.right;
    at.right = sides.left;
    return at;
}

function insert(root, random) {
    const key = ordered(random), payload = payloadNew(3, random >>> 8);
    root = splay(root, key);
    const node = key > root.key ? nodeNew(key, payload, root, root.right)
                                : nodeNew(key, payload, root.left, root);
    if (key > root.key)
        root.right = null;
    else
        root.left = null;
    return node;
}

let sum = 0;

function removeOne(root) {
    const gone = root.left !== null ? splay(root.left, root.key) : root;
    sum += gone.payload.left.right.left.tag;
    if (gone === root)
        return root.right;
    root.left = gone.left;
    return root;
}

const size = Number(process.argv[3]), start = process.cpuUsage();
let root = nodeNew(ordered(nextRandom()), payloadNew(3, 0), null, null);
for (let i = 1; i < 6 * size; i++) {
    root = insert(root, nextRandom());
    if (i >= size)
        root = removeOne(root);
}
const used = process.cpuUsage(start);
console.log((used.user + used.system) / 1e3, sum);
