/**
 * Theorem 3.1 as a tool: from a recording to the best fixed weights, each rule's step for one
 * steady-state MSE, a trial of each, and settings to paste.
 */
package io.tapline.lab.tune;
