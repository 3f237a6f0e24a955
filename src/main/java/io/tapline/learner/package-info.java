/** All that a channel learns, put together. Not part of the API. */
package io.tapline.learner;
