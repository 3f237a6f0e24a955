/**
 * The experiments of Hill and Williamson, "An Analysis of the Exponentiated Gradient Descent
 * Algorithm", and of Fritzsch, "On the Acceleration of Adaptation Processes by Two-Step
 * Principles", seeded and run on the production filters.
 */
package io.tapline.lab.papers;
