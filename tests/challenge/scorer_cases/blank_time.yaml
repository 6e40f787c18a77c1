note: A blank time becomes NaN and the row an FP.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,,31
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 2, FP: 1, FN: 1, precision: 0.6666666666666666, recall: 0.6666666666666666, f-measure: 0.6666666666666666}
  per_subset:
    A: {TP: 2, FP: 1, FN: 1, precision: 0.6666666666666666, recall: 0.6666666666666666, f-measure: 0.6666666666666666}
  overall: {precision: 0.6666666666666666, recall: 0.6666666666666666, fmeasure (percentage): 66.667}
