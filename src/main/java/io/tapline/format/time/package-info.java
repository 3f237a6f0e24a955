/** Times from numbers and text. */
package io.tapline.format.time;
