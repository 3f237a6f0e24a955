/**
 * The filters' inner loops. Each has a Vector API class and a scalar twin, and {@link
 * io.tapline.kernel.VectorSupport} chooses between them once. No Vector API type leaves the
 * package, so the rest compiles and runs without the module.
 */
package io.tapline.kernel;
