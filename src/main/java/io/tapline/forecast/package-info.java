/** Forecasts many steps ahead, with their ranges. */
package io.tapline.forecast;
