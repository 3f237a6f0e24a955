/**
 * The papers' recurrences, NLMS and RLS, and their steady-state theory. Each is an additive step on
 * a vector z, and a link from z to the weights.
 */
package io.tapline.filter.fixed;
