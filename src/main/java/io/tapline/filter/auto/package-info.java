/** The self-tuning filters: a mix over a list of experts. */
package io.tapline.filter.auto;
