/** What the report and the live page share: a channel's data as their scripts draw it. */
@NullMarked
package io.tapline.page;

import org.jspecify.annotations.NullMarked;
