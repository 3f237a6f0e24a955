/** Draws results as one self-contained HTML page, in memory that does not grow with their count. */
package io.tapline.lab.report;
