/** The shapes of record that producers send, and how each becomes samples. */
package io.tapline.format.shape;
