/** Splits a file or a pipe into records. The job jar leaves it out. */
package io.tapline.recording;
