/** Chooses the decoder of a record. */
package io.tapline.format.input;
