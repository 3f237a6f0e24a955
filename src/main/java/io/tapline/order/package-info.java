/** Takes inputs to their channels, in each channel's time order and within a limit on channels. */
package io.tapline.order;
