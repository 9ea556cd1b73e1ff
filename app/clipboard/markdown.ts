async function convert(html: string): Promise<string> {
  const { default: Turndown } = await import('turndown');
  return new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' }).remove(['style', 'script']).turndown(html);
}
export const htmlToMarkdown = (html: string): Promise<string> => convert(html);
export const htmlToText = (html: string): Promise<string> => convert(html);
