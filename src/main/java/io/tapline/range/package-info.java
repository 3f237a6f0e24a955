/** Ranges around predictions that hold a given share of the values, whatever the data. */
package io.tapline.range;
