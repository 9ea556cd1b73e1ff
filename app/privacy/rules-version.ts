/** Goes up whenever the credential rules change what they find, so that stored clips are scanned again. */
export const RULES_VERSION = 15;
