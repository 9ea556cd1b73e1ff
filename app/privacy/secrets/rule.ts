export interface Finding {
  label: string;
  start: number;
  end: number;
}
