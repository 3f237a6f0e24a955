/** Scores residuals and decides when to alarm. */
package io.tapline.alarm;
