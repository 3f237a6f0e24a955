/** Times the fixed-step filters alone, beside liquid-dsp and C. */
package io.tapline.bench.kernel;
