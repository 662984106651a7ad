import java.lang.management.ManagementFactory;

/** trees.c, for the JVM. It prints the best of three runs that follow two to warm up. */
public final class Trees {
    record Tree(Tree left, Tree right) {}

    static Tree build(int depth) {
        return depth == 0 ? new Tree(null, null) : new Tree(build(depth - 1), build(depth - 1));
    }

    static long countNodes(Tree tree) {
        return tree.left == null ? 1 : 1 + countNodes(tree.left) + countNodes(tree.right);
    }

    static long run(int deepest) {
        long nodes = countNodes(build(deepest + 1));
        Tree kept = build(deepest);
        for (int depth = 4; depth <= deepest; depth += 2)
            for (long left = 1L << (deepest - depth + 4); left > 0; left--)
                nodes += countNodes(build(depth));
        return nodes + countNodes(kept);
    }

    public static void main(String[] arguments) {
        var system =
            (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long nodes = 0, best = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long start = system.getProcessCpuTime();
            nodes = run(Integer.parseInt(arguments[0]));
            if (round >= 2)
                best = Math.min(best, system.getProcessCpuTime() - start);
        }
        System.out.println(best / 1e6 + " " + nodes);
    }
}
