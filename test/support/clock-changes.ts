// Years with clock changes of every kind, for the tests that compare a search with a scan of every minute.
import moment from "moment-timezone";

export const YEARS_WITH_CHANGES = [
  ["Europe/Berlin", 2027],
  ["Europe/Dublin", 2027],
  ["America/New_York", 2027],
  ["America/St_Johns", 2010], // At one minute past midnight.
  ["America/Vancouver", 2026],
  ["America/Nuuk", 2027],
  ["Australia/Adelaide", 2027],
  ["Australia/Lord_Howe", 2027], // By half an hour.
  ["Pacific/Chatham", 2027],
  ["Antarctica/Troll", 2027], // By two hours.
  ["America/Havana", 2027], // At midnight, as are the next five.
  ["America/Santiago", 2027],
  ["America/Sao_Paulo", 2018],
  ["Asia/Beirut", 2027],
  ["Africa/Cairo", 2024],
  ["Asia/Pyongyang", 2018],
  ["Africa/Casablanca", 2024],
  ["Asia/Kathmandu", 1985], // By a quarter of an hour.
  ["Pacific/Apia", 2011], // By a whole day.
  ["Pacific/Kwajalein", 1969], // Back by 23 hours.
];

export function changesIn(zone, year) {
  return moment.tz.zone(zone).untils.filter((until) => new Date(until).getUTCFullYear() === year);
}
