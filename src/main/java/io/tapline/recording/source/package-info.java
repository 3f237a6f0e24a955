/** A recording's bytes. */
package io.tapline.recording.source;
