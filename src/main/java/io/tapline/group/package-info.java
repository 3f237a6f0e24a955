/** Judges the sensors of one machine together, and says which are to blame. */
package io.tapline.group;
