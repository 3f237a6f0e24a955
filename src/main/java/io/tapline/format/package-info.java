/** What every notation of samples shares. */
package io.tapline.format;
