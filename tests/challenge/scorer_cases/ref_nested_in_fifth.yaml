note: POS rows ending at or before the cutoff vanish, so seven are removed here.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,5.1,5.3
    a.wav,20,21
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,5.1,5.3,POS
    a.wav,5.2,5.5,POS
    a.wav,20,21,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 1, FN: 0, precision: 0.5, recall: 1.0, f-measure: 0.6666666666666666}
  per_subset:
    A: {TP: 1, FP: 1, FN: 0, precision: 0.5, recall: 1.0, f-measure: 0.6666666666666666}
  overall: {precision: 0.5, recall: 1.0, fmeasure (percentage): 66.667}
