/** What a channel does at each time of its day, its week or a cycle of its own, and across gaps. */
package io.tapline.season;
