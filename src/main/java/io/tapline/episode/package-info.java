/** Turns a detector's judgements into episodes that open, worsen and close. */
package io.tapline.episode;
