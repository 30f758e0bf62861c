import { Select } from "@/components/ui/input";
import { isSamePlace, type Place } from "./place";

type PlaceSelectProps<Item> = {
  items: Item[];
  value: Place;
  /** A figure to show after the name. */
  noteOf?: (item: Item) => string | false;
  onChange: (place: Place) => void;
};

export function PlaceSelect<Item extends Place>({ items, value, noteOf, onChange }: PlaceSelectProps<Item>) {
  return (
    <Select
      aria-label="Agent"
      className="max-md:w-0 max-md:min-w-52 max-md:grow md:max-w-sm"
      value={items.findIndex((item) => isSamePlace(item, value))}
      onChange={({ target }) => {
        const { agent, environment } = items[Number(target.value)] ?? value;
        onChange({ agent, environment });
      }}
    >
      {items.map((item, index) => (
        <option key={`${item.environment} ${item.agent}`} value={index}>
          {item.agent} in {item.environment} {noteOf?.(item)}
        </option>
      ))}
    </Select>
  );
}
