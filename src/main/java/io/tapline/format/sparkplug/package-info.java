/** Sparkplug B, whose aliases can only be read after their BIRTH. */
package io.tapline.format.sparkplug;
