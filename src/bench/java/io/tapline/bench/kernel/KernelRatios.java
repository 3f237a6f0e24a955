package io.tapline.bench.kernel;

import static io.tapline.filter.Rule.EG;
import static io.tapline.filter.Rule.EGU;
import static io.tapline.filter.Rule.GD;
import static io.tapline.filter.Rule.NLMS;
import static io.tapline.filter.Rule.TWO_STEP_EG;

import io.tapline.bench.kernel.BenchedKernel.Jvm;
import io.tapline.bench.kernel.BenchedKernel.Ours;
import io.tapline.bench.kernel.BenchedKernel.Rival;
import io.tapline.filter.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Prints a Markdown table of the kernels' speed against their rivals. Run it from the repository
 * root; it needs cc and liquid-dsp's headers. An argument is a regular expression that selects rows
 * by their first column, such as {@code nlms|AVX2}.
 */
public final class KernelRatios {
  private static final int ROUNDS = 3;
  private static final double NO_TARGET = 0;

  /** The target is the least speed-up over the other side. */
  private record Row(Ours ours, BenchedKernel other, double target) {}

  private KernelRatios() {}

  public static void main(String[] args) throws IOException, InterruptedException, RunnerException {
    Pattern selection = Pattern.compile(args.length == 0 ? "" : args[0]);
    List<Row> rows = rows();
    rows.removeIf(row -> !selection.matcher(row.ours().name()).find());
    Map<BenchedKernel, List<Double>> times = new LinkedHashMap<>();
    for (Row row : rows) {
      times.put(row.ours(), new ArrayList<>());
      times.put(row.other(), new ArrayList<>());
    }
    Path rivals = buildRivals();
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<BenchedKernel, List<Double>> entry : times.entrySet()) {
        entry.getValue().add(entry.getKey().time(rivals));
      }
    }
    System.out.println("| Kernel | ns a sample | Against | ns a sample | Speed-up | Target |");
    System.out.println("|---|--:|---|--:|--:|---|");
    for (Row row : rows) {
      print(row, median(times.get(row.ours())), median(times.get(row.other())));
    }
  }

  private static List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    rows.add(againstLiquid(NLMS, 32, Jvm.VECTOR, 2));
    for (int taps : new int[] {256, 1024}) {
      rows.add(againstLiquid(NLMS, taps, Jvm.VECTOR, 6));
      rows.add(new Row(new Ours(GD, taps, Jvm.VECTOR), Rival.plainC(taps), 1 / 1.2));
      for (Rule rule : List.of(EG, EGU, TWO_STEP_EG)) {
        rows.add(againstLiquid(rule, taps, Jvm.VECTOR, 2));
        rows.add(new Row(new Ours(rule, taps, Jvm.VECTOR), new Ours(rule, taps, Jvm.SCALAR), 5));
      }
    }
    for (Rule rule : List.of(NLMS, EG)) {
      for (int taps : new int[] {4, 61, 4096}) {
        rows.add(againstLiquid(rule, taps, Jvm.VECTOR, NO_TARGET));
      }
      for (Jvm jvm : List.of(Jvm.AVX2, Jvm.CROWDED, Jvm.SCALAR)) {
        rows.add(againstLiquid(rule, 256, jvm, NO_TARGET));
      }
    }
    for (int taps : new int[] {16, 256}) {
      rows.add(
          new Row(
              new Ours(Rule.AUTO, taps, Jvm.VECTOR),
              new Ours(Rule.AUTO, taps, Jvm.SCALAR),
              NO_TARGET));
    }
    return rows;
  }

  private static Row againstLiquid(Rule rule, int taps, Jvm jvm, double target) {
    return new Row(new Ours(rule, taps, jvm), Rival.liquid(taps), target);
  }

  private static Path buildRivals() throws IOException, InterruptedException {
    Path program = Files.createDirectories(Path.of("target")).resolve("rivals");
    String command = "cc -O3 -march=native -fopenmp-simd src/bench/c/rivals.c -lliquid -lm -o ";
    Rival.run((command + program).split(" "));
    return program;
  }

  private static double median(List<Double> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  private static void print(Row row, double ours, double other) {
    double ratio = other / ours;
    String verdict = ratio >= row.target() ? "met" : "missed";
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %s | %.1f | %.2fx | %s |%n",
        row.ours().name(),
        ours,
        row.other().name(),
        other,
        ratio,
        row.target() == NO_TARGET
            ? ""
            : String.format(Locale.ROOT, "%.2fx, %s", row.target(), verdict));
  }
}
