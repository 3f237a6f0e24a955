/** Follows a job's topics, for a live page and for Alertmanager. It writes to none of them. */
@NullMarked
package io.tapline.watch;

import org.jspecify.annotations.NullMarked;
