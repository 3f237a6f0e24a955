/** Results and rejects to bytes. */
package io.tapline.format.output;
