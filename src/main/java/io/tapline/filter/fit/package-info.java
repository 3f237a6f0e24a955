/** Least squares from running means, which outliers barely move. */
package io.tapline.filter.fit;
