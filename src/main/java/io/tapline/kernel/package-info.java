/**
 * The filters' inner loops. Each has a Vector API class and a scalar twin, and a run that lasts
 * changes from the second to the first. No Vector API type leaves the package, so the rest compiles
 * and runs without the module.
 */
package io.tapline.kernel;
