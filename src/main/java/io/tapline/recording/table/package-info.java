/** CSV files and their like. */
package io.tapline.recording.table;
