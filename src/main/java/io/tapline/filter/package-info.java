/**
 * The update rules, with a fixed step or self-tuning, and their steady-state theory. A fixed-step
 * rule is an additive step on a vector z and a link from z to the weights.
 */
package io.tapline.filter;
