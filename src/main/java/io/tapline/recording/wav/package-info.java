/** WAV files, in and out. */
package io.tapline.recording.wav;
