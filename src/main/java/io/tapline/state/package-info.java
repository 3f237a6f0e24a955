/** The bytes of saved state, in sections that each have a version of their own. */
package io.tapline.state;
