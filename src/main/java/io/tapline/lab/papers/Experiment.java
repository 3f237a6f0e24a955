package io.tapline.lab.papers;

import io.tapline.lab.TextTable;
import java.util.List;

/** A set of independent cases that end in one table and one figure. */
interface Experiment {
  /**
   * What an experiment found.
   *
   * @param name the figure's file name, without its extension
   * @param title the table's heading
   * @param method what was run, in a few lines
   * @param table the figures
   * @param plots the figure's panels, row by row
   * @param columns how many panels make a row
   */
  record Findings(
      String name, String title, String method, TextTable table, List<Plot> plots, int columns) {}

  /** How many times {@link #run} ticks. */
  int cases();

  /** Runs the cases on all cores, and ticks after each. */
  Findings run(Runnable tick);
}
