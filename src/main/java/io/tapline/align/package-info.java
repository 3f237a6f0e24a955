/** Brings several channels together in time order: for groups, and for x from other channels. */
package io.tapline.align;
