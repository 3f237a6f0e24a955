package io.tapline.lab.papers;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** One panel of a figure, in the style that all figures share. */
final class Plot {
  private static final List<Color> COLORS =
      IntStream.of(0x1f66b3, 0xef8a17, 0xc62828, 0x1b8a6b, 0x6b4fbb).mapToObj(Color::new).toList();
  private static final int CURVE_POINTS = 250;

  private final XYChart chart = new XYChart(520, 340);
  private int colored;

  Plot(String title, String xLabel, String yLabel, LegendPosition legend) {
    chart.setTitle(title);
    chart.setXAxisTitle(xLabel);
    chart.setYAxisTitle(yLabel);
    XYStyler style = chart.getStyler();
    style.setChartBackgroundColor(Color.WHITE);
    style.setChartTitleFont(new Font(Font.SANS_SERIF, Font.BOLD, 13));
    style.setAxisTitleFont(new Font(Font.SANS_SERIF, Font.PLAIN, 12));
    style.setAxisTickLabelsFont(new Font(Font.SANS_SERIF, Font.PLAIN, 11));
    style.setPlotGridLinesColor(new Color(0xe4e8ee));
    style.setLegendPosition(legend).setLegendBorderColor(Color.LIGHT_GRAY).setLegendPadding(5);
    style.setDecimalPattern("#,##0.#########");
    style.setXAxisTickMarkSpacingHint(90);
    style.setLocale(Locale.ROOT).setMarkerSize(7);
  }

  /** Writes the panels as one PNG. They must fill their last row. */
  @SuppressWarnings("rawtypes") // XChart's signature.
  static void save(List<Plot> plots, int columns, Path file) throws IOException {
    List<Chart> charts = plots.stream().<Chart>map(plot -> plot.chart).toList();
    BitmapEncoder.saveBitmap(
        charts, plots.size() / columns, columns, file.toString(), BitmapEncoder.BitmapFormat.PNG);
  }

  /** A theory's line, in grey. */
  void reference(String label, double[] x, double[] y, boolean dashed) {
    float[] dashes = dashed ? new float[] {5, 4} : null;
    line(label, x, y)
        .setLineColor(Color.DARK_GRAY)
        .setLineStyle(
            new BasicStroke(1, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0));
  }

  void points(String label, double[] x, double[] y) {
    XYSeries series = chart.addSeries(label, x, y);
    series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter).setMarkerColor(nextColor());
  }

  /** Numbers against their index. */
  void sequence(String label, double[] y) {
    double[] x = IntStream.range(0, y.length).asDoubleStream().toArray();
    line(label, x, y).setLineColor(nextColor());
    chart.getStyler().setLegendVisible(false);
  }

  /** The first samples of a learning curve in decibels, averaged over short stretches. */
  void learningCurve(String label, double[] losses, long shown) {
    int length = (int) Math.min(shown, losses.length);
    int stretch = Math.max(1, length / CURVE_POINTS);
    double[] x = new double[length / stretch];
    double[] y = new double[x.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = (i + 0.5) * stretch;
      y[i] = 10 * Math.log10(Arrays.stream(losses, i * stretch, (i + 1) * stretch).sum() / stretch);
    }
    // The first is broad, so that it still shows where the second lies on top of it.
    float width = colored == 0 ? 3 : 1.5f;
    line(label, x, y).setLineColor(nextColor()).setLineStyle(new BasicStroke(width));
  }

  private XYSeries line(String label, double[] x, double[] y) {
    // XChart puts its ticks on the points, not on round numbers, if they are evenly spaced.
    double[] uneven = x.clone();
    uneven[0] -= (x[1] - x[0]) / 10;
    XYSeries series = chart.addSeries(label, uneven, y);
    series.setMarker(SeriesMarkers.NONE).setLineStyle(new BasicStroke());
    return series;
  }

  private Color nextColor() {
    return COLORS.get(colored++ % COLORS.size());
  }
}
